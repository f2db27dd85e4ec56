@flag-metadata
Feature: Flag metadata
  Hooks read what the backend says about a flag from the details of its evaluation.

  Scenario: Metadata arrives with its types
    Given a stable provider
    And a Boolean-flag with key "annotated-flag" and a default value "false"
    When the flag was evaluated with details
    Then the resolved details value should be "true"
    And the flag metadata should contain
      | key       | type    | value    |
      | owner     | String  | checkout |
      | revision  | Integer | 4        |
      | sampling  | Float   | 0.25     |
      | temporary | Boolean | true     |
