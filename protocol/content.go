// Package protocol holds the System One vocabulary: typed questions, their
// answers, both in their JSON form, and the interface that a model implements.
//
// Most programs need only the root package, which aliases the common names.
package protocol

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"strings"
)

// Content is a text, or a JSON object or array kept as written, so that key
// order and large integers survive. The zero value is "absent".
type Content struct {
	value      string
	structured bool
}

// Text returns text as content. Invalid UTF-8 becomes U+FFFD.
func Text(text string) Content {
	return Content{value: strings.ToValidUTF8(text, "\uFFFD")}
}

// JSON returns a JSON string, object or array as content.
func JSON(raw []byte) (Content, error) {
	var content Content
	if err := json.Unmarshal(raw, &content); err != nil {
		return Content{}, Errorf(ErrInvalid, "not usable as content: %w", plainJSONError(err))
	}
	return content, nil
}

// Field is one member of an object made by [Object].
type Field struct {
	Name  string
	Value Content
}

// Object returns a JSON object with the fields in the order given, leaving out absent ones.
func Object(fields ...Field) Content {
	object := []byte{'{'}
	for _, field := range fields {
		if field.Value.IsZero() {
			continue
		}
		if len(object) > 1 {
			object = append(object, ',')
		}
		object = append(Text(field.Name).appendJSON(object), ':')
		object = field.Value.appendJSON(object)
	}
	return Content{value: string(append(object, '}')), structured: true}
}

// String returns the text, or the compact JSON of an object or array.
func (c Content) String() string { return c.value }

// IsZero reports whether the content is absent or empty.
func (c Content) IsZero() bool { return c.value == "" }

// IsJSON reports whether the content is an object or an array.
func (c Content) IsJSON() bool { return c.structured }

func (c Content) appendJSON(dst []byte) []byte {
	if c.structured {
		return append(dst, c.value...)
	}
	dst, _ = jsontext.AppendQuote(dst, c.value) // fails only on invalid UTF-8, which Text removed
	return dst
}

// MarshalJSON writes text as a JSON string, and an object or array as it stands.
func (c Content) MarshalJSON() ([]byte, error) { return c.appendJSON(nil), nil }

// UnmarshalJSON reads a string, an object or an array; null is absent.
func (c *Content) UnmarshalJSON(data []byte) error {
	switch value := jsontext.Value(data); value.Kind() {
	case 'n':
		*c = Content{}
		return nil
	case '"':
		*c = Content{}
		return json.Unmarshal(data, &c.value)
	case '{', '[':
		value = value.Clone()
		err := value.Compact()
		*c = Content{value: string(value), structured: true}
		return err
	default:
		return errors.New("must be a string, an object or an array")
	}
}
