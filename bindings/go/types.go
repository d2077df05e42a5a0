package relata

// #include <relata.h>
import "C"

import "fmt"

// TypedBy tells where an entity's type came from.
type TypedBy uint32

// The sources of a type, in the order that they are tried.
const (
	TypedByCaller    TypedBy = C.RELATA_TYPED_BY_CALLER    // It was given with the entity.
	TypedByGazetteer TypedBy = C.RELATA_TYPED_BY_GAZETTEER // The gazetteer lists the entity's name.
	TypedByTagger    TypedBy = C.RELATA_TYPED_BY_TAGGER    // A tagger read it from the text.
	TypedByOther     TypedBy = C.RELATA_TYPED_BY_OTHER     // Nothing typed the entity, so it has the model's "other" type.
)

// String returns "caller", "gazetteer", "tagger" or "other".
func (t TypedBy) String() string {
	switch t {
	case TypedByCaller:
		return "caller"
	case TypedByGazetteer:
		return "gazetteer"
	case TypedByTagger:
		return "tagger"
	case TypedByOther:
		return "other"
	}
	return fmt.Sprintf("TypedBy(%d)", uint32(t))
}

// An EntityType is an entity's type, and where that came from.
type EntityType struct {
	Name    string
	TypedBy TypedBy
}

func (l *labels) entityType(record C.relata_entity_type) EntityType {
	return EntityType{l.names[record.type_index], TypedBy(record.typed_by)}
}
