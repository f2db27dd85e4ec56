@repeated-reads
Feature: Repeated reads
  One provider answers many requests. Whatever it remembers of one must not bend the next.

  Background:
    Given a stable provider

  Scenario Outline: A second read gives the same value
    Given a <as>-flag with key "<flag>" and a default value "<fallback>"
    When the flag was evaluated with details
    And the flag was evaluated with details
    Then the resolved details value should be "<served>"

    Examples:
      | flag         | as      | served | fallback |
      | integer-flag | Integer | 10     | -7       |
      | string-flag  | String  | hi     | unserved |

  Scenario Outline: A flag that was read as its own type is still refused as another
    Given a <first>-flag with key "<flag>" and a default value "<fallback>"
    When the flag was evaluated with details
    Then the error-code should be ""
    Given a <then>-flag with key "<flag>" and a default value "-7"
    When the flag was evaluated with details
    Then the evaluation should have failed

    Examples:
      | flag         | first   | then    | fallback |
      | boolean-flag | Boolean | Integer | false    |

    @string-typing
    Examples: As text
      | flag         | first   | then   | fallback |
      | boolean-flag | Boolean | String | false    |
      | integer-flag | Integer | String | -7       |

  Scenario: A flag that was refused as another type is still served as its own
    Given a Boolean-flag with key "string-flag" and a default value "false"
    When the flag was evaluated with details
    Given a String-flag with key "string-flag" and a default value "unserved"
    When the flag was evaluated with details
    Then the resolved details value should be "hi"

  @targeting
  Scenario: One caller's value is not served to the next
    Given a String-flag with key "targeting-key-flag" and a default value "unserved"
    And a context containing a targeting key with value "5c3d8535-f81a-4478-a6d3-afaa4d51199e"
    When the flag was evaluated with details
    Then the resolved details value should be "hit"
    Given a context containing a targeting key with value "somebody-else"
    When the flag was evaluated with details
    Then the resolved details value should be "miss"

  @targeting
  Scenario: One caller gets the same value twice
    Given a String-flag with key "targeting-key-flag" and a default value "unserved"
    And a context containing a targeting key with value "5c3d8535-f81a-4478-a6d3-afaa4d51199e"
    When the flag was evaluated with details
    And the flag was evaluated with details
    Then the resolved details value should be "hit"
