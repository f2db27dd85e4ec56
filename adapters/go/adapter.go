// Package adapter lets cukeproof-tck run an OpenFeature provider. It reports what the SDK does, and judges nothing.
package adapter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"sync"

	"github.com/open-feature/go-sdk/openfeature"
)

const sdk = "github.com/open-feature/go-sdk"

var eventTypes = map[string]openfeature.EventType{
	"ready":  openfeature.ProviderReady,
	"error":  openfeature.ProviderError,
	"stale":  openfeature.ProviderStale,
	"change": openfeature.ProviderConfigChange,
}

// Backend says where a new provider finds its flags.
type Backend struct {
	Available bool // false when the ports are closed on purpose
	Host      string
	Ports     map[string]uint16 // by the names in the settings file
	Flags     map[string]Flag   // for an in-memory provider; empty for any other
}

// Flag is a flag for an in-memory provider. Its numbers are int64 and float64.
type Flag struct {
	Disabled       bool
	DefaultVariant string
	Variants       map[string]any
	Metadata       map[string]any
}

// Serve answers the suite until it has finished. factory makes a provider, without initialising it. update gives an
// in-memory provider changed flags, and is nil for any other.
func Serve[P openfeature.FeatureProvider](factory func(Backend) (P, error), update func(P, map[string]Flag)) error {
	requests, replies := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	// What a provider prints must not be taken for a reply.
	os.Stdout = os.Stderr
	session := session[P]{factory: factory, update: update}
	for {
		var next request
		if err := requests.Decode(&next); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		reply := object{"id": next.ID}
		if result, err := session.perform(next); err != nil {
			reply["error"] = err.Error()
		} else {
			reply["result"] = result
		}
		if err := replies.Encode(reply); err != nil {
			return err
		}
	}
}

type object = map[string]any

type request struct {
	ID                                             int
	Command, Domain, Type, Key, TargetingKey, Kind string
	Default, Attributes, Flags                     *typed
	Backend                                        struct {
		Available bool
		Host      string
		Ports     map[string]uint16
		Flags     *typed
	}
}

type session[P openfeature.FeatureProvider] struct {
	factory  func(Backend) (P, error)
	update   func(P, map[string]Flag)
	provider P
	domain   string
	client   *openfeature.Client // nil while no provider is registered
	events   *eventLog
	removers []func()
}

type eventLog struct {
	sync.Mutex
	unread []object
}

func (s *session[P]) perform(r request) (result object, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	switch r.Command {
	case "start":
		return object{"protocol": 1, "language": "go", "sdk": object{"name": sdk, "version": sdkVersion()}}, nil
	case "register":
		return s.register(r.Domain, Backend{r.Backend.Available, r.Backend.Host, r.Backend.Ports, flagsOf(r.Backend.Flags)})
	case "status":
		return object{"status": s.client.State()}, nil
	case "evaluate":
		return evaluate(s.client, r)
	case "events":
		return object{"events": s.events.take()}, nil
	case "listen":
		s.listen(r.Kind)
	case "shutdown":
		if provider, ok := any(s.provider).(openfeature.StateHandler); ok {
			provider.Shutdown()
		}
	case "initialize":
		if provider, ok := any(s.provider).(openfeature.StateHandler); ok {
			err = provider.Init(openfeature.EvaluationContext{})
		}
	case "update":
		if s.update == nil {
			return nil, errors.New("there is no function that updates the flags")
		}
		s.update(s.provider, flagsOf(r.Flags))
	case "release":
		err = s.release()
	default:
		err = fmt.Errorf("unknown command %s", r.Command)
	}
	return object{}, err
}

func (s *session[P]) register(domain string, backend Backend) (object, error) {
	if err := s.release(); err != nil {
		return nil, err
	}
	provider, err := s.factory(backend)
	if err != nil {
		return nil, err
	}
	s.provider, s.domain, s.client, s.events = provider, domain, openfeature.NewClient(domain), &eventLog{}
	result := object{"name": provider.Metadata().Name}
	if err := openfeature.SetNamedProviderAndWait(domain, provider); err != nil {
		result["failure"] = err.Error()
	}
	return result, nil
}

func (s *session[P]) listen(kind string) {
	client, events := s.client, s.events
	record := func(details openfeature.EventDetails) {
		events.Lock()
		defer events.Unlock()
		events.unread = append(events.unread, object{"kind": kind, "flags": details.FlagChanges})
	}
	client.AddHandler(eventTypes[kind], &record)
	s.removers = append(s.removers, func() { client.RemoveHandler(eventTypes[kind], &record) })
}

func (s *session[P]) release() error {
	if s.client == nil {
		return nil
	}
	for _, remove := range s.removers {
		remove()
	}
	s.client, s.removers = nil, nil
	return openfeature.SetNamedProviderAndWait(s.domain, openfeature.NoopProvider{})
}

func (l *eventLog) take() []object {
	l.Lock()
	defer l.Unlock()
	events := append([]object{}, l.unread...)
	l.unread = nil
	return events
}

func evaluate(client *openfeature.Client, r request) (object, error) {
	ctx, fallback := context.Background(), r.Default.plain()
	caller := openfeature.NewEvaluationContext(r.TargetingKey, r.Attributes.plain().(object))
	switch r.Type {
	case "boolean":
		return describe(client.BooleanValueDetails(ctx, r.Key, fallback.(bool), caller))
	case "string":
		return describe(client.StringValueDetails(ctx, r.Key, fallback.(string), caller))
	case "integer", "long":
		return describe(client.IntValueDetails(ctx, r.Key, fallback.(int64), caller))
	case "float":
		return describe(client.FloatValueDetails(ctx, r.Key, fallback.(float64), caller))
	default:
		return describe(client.ObjectValueDetails(ctx, r.Key, fallback, caller))
	}
}

// The error of an evaluation is a result like any other, and the details have its code.
func describe[T any](details openfeature.GenericEvaluationDetails[T], err error) (object, error) {
	if err != nil && details.ErrorMessage == "" {
		details.ErrorMessage = err.Error()
	}
	return object{
		"value":        encode(details.Value),
		"variant":      details.Variant,
		"reason":       details.Reason,
		"errorCode":    details.ErrorCode,
		"errorMessage": details.ErrorMessage,
		"metadata":     encode(object(details.FlagMetadata))["object"],
	}, nil
}

func sdkVersion() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, module := range build.Deps {
			if module.Path == sdk {
				return module.Version
			}
		}
	}
	return "unknown"
}
