// The SDK's in-memory provider, or flagd's in the mode that the argument names.
package main

import (
	"log"
	"os"

	"cukeproof/adapter"
	flagd "github.com/open-feature/go-sdk-contrib/providers/flagd/pkg"
	"github.com/open-feature/go-sdk/openfeature/memprovider"
)

func main() {
	var err error
	if os.Args[1] == "in-memory" {
		err = adapter.Serve(newInMemory, func(provider *memprovider.InMemoryProvider, flags map[string]adapter.Flag) {
			provider.UpdateFlags(inMemoryFlags(flags))
		})
	} else {
		err = adapter.Serve(newFlagd, nil)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func newFlagd(backend adapter.Backend) (*flagd.Provider, error) {
	resolver, deadline, grace := flagd.WithRPCResolver(), 10_000, 30
	if os.Args[1] == "in-process" {
		resolver = flagd.WithInProcessResolver()
	}
	if !backend.Available {
		deadline, grace = 1000, 1
	}
	return flagd.NewProvider(
		resolver,
		flagd.WithoutCache(),
		flagd.WithHost(backend.Host),
		flagd.WithPort(backend.Ports["flagd"]),
		flagd.WithDeadline(deadline),
		flagd.WithRetryBackoffMs(100),
		flagd.WithRetryBackoffMaxMs(500),
		flagd.WithRetryGracePeriod(grace),
	)
}

func newInMemory(backend adapter.Backend) (*memprovider.InMemoryProvider, error) {
	return memprovider.NewInMemoryProvider(inMemoryFlags(backend.Flags)), nil
}

func inMemoryFlags(flags map[string]adapter.Flag) map[string]memprovider.InMemoryFlag {
	converted := map[string]memprovider.InMemoryFlag{}
	for key, flag := range flags {
		state := memprovider.Enabled
		if flag.Disabled {
			state = memprovider.Disabled
		}
		converted[key] = memprovider.InMemoryFlag{
			Key: key, State: state, DefaultVariant: flag.DefaultVariant, Variants: flag.Variants,
		}
	}
	return converted
}
