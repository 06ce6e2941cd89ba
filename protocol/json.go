package protocol

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
)

// members is a JSON object that keeps its order, which a map would lose.
type members[T any] []member[T]

type member[T any] struct {
	name  string
	value T
}

func (m members[T]) MarshalJSONTo(enc *jsontext.Encoder) error {
	if err := enc.WriteToken(jsontext.BeginObject); err != nil {
		return err
	}
	for i := range m {
		if err := enc.WriteToken(jsontext.String(m[i].name)); err != nil {
			return err
		}
		if err := json.MarshalEncode(enc, &m[i].value); err != nil {
			return err
		}
	}
	return enc.WriteToken(jsontext.EndObject)
}

func (m *members[T]) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	open, err := dec.ReadToken()
	if err != nil || open.Kind() == 'n' {
		return err
	}
	if open.Kind() != '{' {
		return errors.New("must be an object")
	}
	*m = members[T]{}
	for dec.PeekKind() != '}' {
		name, err := dec.ReadToken()
		if err != nil {
			return err
		}
		next := member[T]{name: name.String()}
		if err := json.UnmarshalDecode(dec, &next.value); err != nil {
			return err
		}
		*m = append(*m, next)
	}
	_, err = dec.ReadToken()
	return err
}

// plainJSONError says where the JSON went wrong without naming Go's types.
func plainJSONError(err error) error {
	if typed, ok := errors.AsType[*Error](err); ok {
		return typed
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("bad JSON at byte %d: %w", syntax.ByteOffset, syntax.Err)
	}
	semantic, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return err
	}
	where := "the value"
	if semantic.JSONPointer != "" {
		where = fmt.Sprintf("%.80q", string(semantic.JSONPointer[1:]))
	}
	if semantic.Err != nil {
		return fmt.Errorf("%s %w", where, semantic.Err)
	}
	return fmt.Errorf("%s has the wrong JSON type", where)
}
