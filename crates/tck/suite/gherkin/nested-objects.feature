@object @nested-objects
Feature: Nested objects
  An object keeps its shape all the way down. Inner parts do not turn into JSON text.

  Background:
    Given a stable provider
    And a Object-flag with key "nested-object-flag" and a default value "{}"
    When the flag was evaluated with details

  Scenario: An object inside an object
    Then the resolved object value should contain
      | key   | type   | value                                                       |
      | retry | Object | {"attempts": 3, "backoff": {"factor": 1.5, "jitter": true}} |

  Scenario: Lists inside an object
    Then the resolved object value should contain
      | key     | type | value                         |
      | regions | List | ["north", "south"]            |
      | tiers   | List | [{"seats": 5}, {"seats": 50}] |
      | retired | List | []                            |
