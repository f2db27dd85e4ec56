Feature: Identity
  Logs, hooks and conformance reports all refer to a provider by the name in its metadata.

  Scenario: The metadata has a name
    Given a stable provider
    Then the provider metadata name should not be empty
