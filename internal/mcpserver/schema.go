package mcpserver

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"sayso/protocol"
)

func inputSchema[In any](optional []string) *jsonschema.Schema {
	schema := schemaOf[In]()
	schema.Required = slices.DeleteFunc(schema.Required, func(name string) bool { return slices.Contains(optional, name) })
	return schema
}

func outputSchema[Out any]() *jsonschema.Schema {
	schema := schemaOf[Out]()
	schema.Properties["usage"] = schemaOf[usage]()
	schema.Required = append(schema.Required, "usage")
	return schema
}

// schemaOf panics on a type that has no schema, which no input can cause.
func schemaOf[T any]() *jsonschema.Schema {
	schema, err := jsonschema.For[T](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[protocol.Content]():   contentSchema(""),
		reflect.TypeFor[protocol.Questions](): questionsSchema(),
		reflect.TypeFor[protocol.Usage](): {Type: "object", Properties: map[string]*jsonschema.Schema{
			"input_tokens": {Type: "integer"}, "output_tokens": {Type: "integer"}, "cost": {Type: "number", Description: "in dollars, if it is known"},
		}},
	}})
	if err != nil {
		panic(err)
	}
	return withoutNull(schema)
}

// withoutNull gives optional values their one plain type. Some clients send a value of any other as a string.
func withoutNull(schema *jsonschema.Schema) *jsonschema.Schema {
	if schema == nil {
		return nil
	}
	if len(schema.Types) == 2 && schema.Types[0] == "null" {
		schema.Type, schema.Types = schema.Types[1], nil
	}
	withoutNull(schema.Items)
	withoutNull(schema.AdditionalProperties)
	for _, property := range schema.Properties {
		withoutNull(property)
	}
	return schema
}

func contentSchema(description string) *jsonschema.Schema {
	return &jsonschema.Schema{
		Description: description, Types: []string{"string", "object", "array"},
		Items: &jsonschema.Schema{Types: []string{"string", "number", "boolean", "object"}},
	}
}

func questionsSchema() *jsonschema.Schema {
	return &jsonschema.Schema{Type: "object", AdditionalProperties: &jsonschema.Schema{
		Type: "object", Required: []string{"type"}, PropertyOrder: []string{"type", "instructions", "criteria", "floor"},
		AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}},
		Properties: map[string]*jsonschema.Schema{
			"type":         {Type: "string", Enum: []any{"noul", "choice", "score"}, Description: "noul is yes or no, choice picks one option, score picks a level"},
			"instructions": contentSchema("the question, in one plain sentence"),
			"criteria": {
				Types: []string{"object", "array"}, Items: &jsonschema.Schema{Types: []string{"string", "object"}},
				Description: `noul: optional, {"true": "what yes means", "false": "what no means"}. choice: {"option": "what it means", ...}. score: ["lowest level", ..., "highest level"]`,
			},
			"floor": {Type: "number", Description: "the confidence, from 0 to 1, under which the answer is unsure; 0.7 by default"},
		},
	}}
}

// validator returns a check of a call's arguments.
func validator(schema *jsonschema.Schema) func(arguments []byte) error {
	resolved, err := schema.Resolve(nil)
	if err != nil {
		panic(err)
	}
	return func(arguments []byte) error {
		var given map[string]any
		err := decode(arguments, &given)
		if err != nil {
			return err
		}
		if err := resolved.Validate(dropNulls(given)); err != nil {
			return fmt.Errorf("wrong arguments: %.400s; this tool takes %s", plainViolation(err), strings.Join(schema.PropertyOrder, ", "))
		}
		return nil
	}
}

// dropNulls makes a null the same as an omitted member. Some clients send one for every argument that they do not use.
func dropNulls(value any) any {
	switch value := value.(type) {
	case map[string]any:
		maps.DeleteFunc(value, func(_ string, member any) bool { return dropNulls(member) == nil })
	case []any:
		for _, element := range value {
			dropNulls(element)
		}
	}
	return value
}

// plainViolation keeps the innermost of the validator's nested locations.
func plainViolation(err error) string {
	message := err.Error()
	for inner := errors.Unwrap(err); inner != nil && strings.HasPrefix(inner.Error(), "validating "); inner = errors.Unwrap(inner) {
		message = inner.Error()
	}
	return strings.NewReplacer("validating root: ", "", "validating /properties/", "", "/additionalProperties", ".*", "/properties/", ".").Replace(message)
}

func decode[T any](arguments []byte, into *T) error {
	if len(arguments) == 0 {
		return nil
	}
	// Half an emoji, as JavaScript leaves when it cuts a text, becomes U+FFFD.
	mended, err := jsontext.AppendFormat(nil, arguments, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return fmt.Errorf("wrong arguments: %w", err)
	}
	err = json.Unmarshal(mended, into, json.WithUnmarshalers(json.UnmarshalFromFunc(decodeWhole)))
	if invalid, ok := errors.AsType[*protocol.Error](err); ok {
		return invalid
	}
	if mismatch, ok := errors.AsType[*json.SemanticError](err); ok {
		return fmt.Errorf("wrong arguments: the value at %q is not of the type or size that the tool's schema gives", mismatch.JSONPointer)
	}
	return err
}

// decodeWhole reads 3.0 as 3, as JSON Schema does.
func decodeWhole(dec *jsontext.Decoder, into *int) error {
	var number float64
	if err := json.UnmarshalDecode(dec, &number); err != nil {
		return err
	}
	if math.Abs(number) > math.MaxInt32 {
		return strconv.ErrRange
	}
	*into = int(number)
	return nil
}
