// Where entities' types come from.

#ifndef RELATA_TYPES_HPP
#define RELATA_TYPES_HPP

#include "labels.hpp"

namespace relata {

/// Where an entity's type came from.
enum class TypedBy : uint32_t {
    /// It was given with the entity.
    caller = RELATA_TYPED_BY_CALLER,
    /// The gazetteer lists the entity's name.
    gazetteer = RELATA_TYPED_BY_GAZETTEER,
    /// A tagger read it from the text.
    tagger = RELATA_TYPED_BY_TAGGER,
    /// Nothing typed the entity, so it has the model's "other" type.
    other = RELATA_TYPED_BY_OTHER,
};

/// An entity's type, and where that came from.
struct EntityType {
    std::string name{};
    TypedBy typed_by = TypedBy::caller;
};

namespace detail {

inline EntityType from_c(const Labelled &model, relata_entity_type type) {
    return {model.types[type.type_index], TypedBy{type.typed_by}};
}

} // namespace detail
} // namespace relata

#endif
