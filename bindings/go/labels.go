package relata

// #include <relata.h>
import "C"

// labels are a model's relations or its types.
type labels struct {
	names   []string
	indices map[string]C.uint32_t
	find    func(name *C.char, index *C.uint32_t, e failure) C.relata_status
}

func relationsOf(h *C.relata_model) labels {
	l := labels{find: func(name *C.char, index *C.uint32_t, e failure) C.relata_status {
		return C.relata_model_find_relation(h, name, index, e)
	}}
	l.read(C.relata_model_relation_count(h), func(i C.uint32_t) *C.char { return C.relata_model_relation_name(h, i) })
	return l
}

func typesOf(h *C.relata_model) labels {
	l := labels{find: func(name *C.char, index *C.uint32_t, e failure) C.relata_status {
		return C.relata_model_find_type(h, name, index, e)
	}}
	l.read(C.relata_model_type_count(h), func(i C.uint32_t) *C.char { return C.relata_model_type_name(h, i) })
	l.indices[""] = C.RELATA_NONE
	return l
}

func (l *labels) read(count C.uint32_t, name func(C.uint32_t) *C.char) {
	l.indices = make(map[string]C.uint32_t, count)
	for i := range count {
		l.names = append(l.names, C.GoString(name(i)))
		l.indices[l.names[i]] = i
	}
}

// index gives an unknown name the library's error, and an index past the labels, so that in a
// batch the library fails that name's item alone.
func (l *labels) index(name string) (C.uint32_t, error) {
	if index, ok := l.indices[name]; ok {
		return index, nil
	}
	index := narrow(len(l.names))
	err := callWith(name, func(name *C.char, e failure) C.relata_status { return l.find(name, &index, e) })
	return index, err
}

// refusals hold the errors of a batch's items that name a type which the model lacks.
type refusals map[int]error

func (r refusals) typeIndex(types *labels, name string, item int) C.uint32_t {
	index, err := types.index(name)
	if err != nil {
		r[item] = err
	}
	return index
}

// why tells why an item failed. Only a refusal knows the name of its unknown type.
func (r refusals) why(item int, status C.relata_status, message *C.char) error {
	if err := r[item]; err != nil {
		return err
	}
	return &Error{Status(status), C.GoString(message)}
}

// rejected gives the items that a result left out, by index.
func (r refusals) rejected(statuses func(*C.size_t) *C.relata_status, message func(C.size_t) *C.char) map[int]error {
	errs := map[int]error{}
	for i, status := range lent(statuses) {
		if status != C.RELATA_OK {
			errs[i] = r.why(i, status, message(C.size_t(i)))
		}
	}
	return errs
}
