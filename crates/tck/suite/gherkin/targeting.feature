Feature: The targeting key
  The rule of targeting-key-flag singles out one key, so its value shows what the backend was told.

  Background:
    Given a stable provider

  Scenario: A flag without a rule ignores who is asking
    Given a Integer-flag with key "integer-flag" and a default value "-7"
    And a context containing a targeting key with value "Zoë & co/42?"
    When the flag was evaluated with details
    Then the resolved details value should be "10"

  @targeting
  Scenario: The chosen key gets its own value
    Given a String-flag with key "targeting-key-flag" and a default value "unserved"
    And a context containing a targeting key with value "5c3d8535-f81a-4478-a6d3-afaa4d51199e"
    When the flag was evaluated with details
    Then the resolved details value should be "hit"

  @targeting
  Scenario: Any other key gets the common value
    Given a String-flag with key "targeting-key-flag" and a default value "unserved"
    And a context containing a targeting key with value "somebody-else"
    When the flag was evaluated with details
    Then the resolved details value should be "miss"

  @targeting
  Scenario: An anonymous caller gets the common value
    Given a String-flag with key "targeting-key-flag" and a default value "unserved"
    When the flag was evaluated with details
    Then the resolved details value should be "miss"
