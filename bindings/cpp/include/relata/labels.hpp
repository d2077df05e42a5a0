// A model's handle and the names of its labels. Not for use outside this binding.

#ifndef RELATA_LABELS_HPP
#define RELATA_LABELS_HPP

#include <map>

#include "detail.hpp"

namespace relata::detail {

/// The errors of a batch's items that name a type which the model lacks.
using Refusals = std::map<size_t, Error>;

struct Labelled {
    Handle<relata_model> handle;
    std::vector<std::string> relations, types;

    explicit Labelled(Handle<relata_model> model) : handle(std::move(model)) {
        for (uint32_t i = 0; i < relata_model_relation_count(handle.get()); i++)
            relations.emplace_back(relata_model_relation_name(handle.get(), i));
        for (uint32_t i = 0; i < relata_model_type_count(handle.get()); i++)
            types.emplace_back(relata_model_type_name(handle.get(), i));
    }

    uint32_t relation_index(std::string_view name) const {
        uint32_t index = 0;
        call(relata_model_find_relation, handle.get(), c_string(name).c_str(), &index);
        return index;
    }

    uint32_t type_index(std::string_view name) const {
        uint32_t index = none;
        if (!name.empty())
            call(relata_model_find_type, handle.get(), c_string(name).c_str(), &index);
        return index;
    }

    /// An unknown type gets an index past the types, so that the library fails its item alone.
    uint32_t type_index(std::string_view name, size_t item, Refusals &refusals) const {
        try {
            return type_index(name);
        } catch (const Error &error) {
            refusals.emplace(item, error);
            return narrow(types.size());
        }
    }
};

/// Why an item failed. Only a refusal knows the name of its unknown type.
inline Error failure(const Refusals &refusals, size_t item, relata_status status,
                     const char *message) {
    auto refusal = refusals.find(item);
    return refusal == refusals.end() ? Error(status, message) : refusal->second;
}

/// The items that a result left out, by index.
template <class Result>
std::map<size_t, Error>
rejected(const Result *result, const relata_status *(*statuses_of)(const Result *, size_t *),
         const char *(*message_of)(const Result *, size_t), const Refusals &refusals) {
    std::map<size_t, Error> errors;
    size_t count = 0;
    const auto *statuses = statuses_of(result, &count);
    for (size_t i = 0; i < count; i++)
        if (statuses[i] != RELATA_OK)
            errors.emplace(i, failure(refusals, i, statuses[i], message_of(result, i)));
    return errors;
}

} // namespace relata::detail

#endif
