// relata for C++17: turns text into (subject, relation, object) facts. MIT OR Apache-2.0.
//
//     auto model = relata::Model::default_extractor();
//     for (const auto &triple : model.extract("Marie Curie was born in Warsaw.").triples)
//         std::cout << triple.subject.text << " | " << triple.relation << " | "
//                   << triple.object.text << '\n';
//
// Inputs are views that are only read during the call. Results own all that they hold. A call that
// fails throws relata::Error.

#ifndef RELATA_HPP
#define RELATA_HPP

#include "relata/library.hpp"
#include "relata/model.hpp"

#endif
