package adapter

import (
	"fmt"
	"reflect"
)

// typed is a value as it travels: with its type, and numbers as text.
type typed struct {
	Boolean *bool
	String  *string
	Integer *int64   `json:",string"`
	Float   *float64 `json:",string"`
	List    []*typed
	Object  map[string]*typed
}

func (t *typed) plain() any {
	switch {
	case t == nil:
		return nil
	case t.Boolean != nil:
		return *t.Boolean
	case t.String != nil:
		return *t.String
	case t.Integer != nil:
		return *t.Integer
	case t.Float != nil:
		return *t.Float
	case t.List != nil:
		items := make([]any, len(t.List))
		for index, item := range t.List {
			items[index] = item.plain()
		}
		return items
	}
	members := object{}
	for key, member := range t.Object {
		members[key] = member.plain()
	}
	return members
}

func flagsOf(all *typed) map[string]Flag {
	flags := map[string]Flag{}
	for key, flag := range all.Object {
		members := flag.Object
		flags[key] = Flag{
			Disabled:       *members["disabled"].Boolean,
			DefaultVariant: *members["defaultVariant"].String,
			Variants:       members["variants"].plain().(object),
			Metadata:       members["metadata"].plain().(object),
		}
	}
	return flags
}

// encode panics on what no flag can be, which fails the request.
func encode(plain any) object {
	switch value := reflect.ValueOf(plain); {
	case !value.IsValid():
		return nil
	case value.Kind() == reflect.Bool:
		return object{"boolean": plain}
	case value.Kind() == reflect.String:
		return object{"string": plain}
	case value.CanInt() || value.CanUint():
		return object{"integer": fmt.Sprint(plain)}
	case value.CanFloat():
		return object{"float": fmt.Sprint(plain)}
	case value.Kind() == reflect.Slice:
		items := make([]object, value.Len())
		for index := range items {
			items[index] = encode(value.Index(index).Interface())
		}
		return object{"list": items}
	case value.Kind() == reflect.Map:
		members := object{}
		for key, member := range value.Seq2() {
			members[key.String()] = encode(member.Interface())
		}
		return object{"object": members}
	}
	panic(fmt.Sprintf("a flag cannot be a %T", plain))
}
