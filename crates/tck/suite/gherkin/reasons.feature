@standard-reasons
Feature: Reasons
  Telemetry groups evaluations by reason, which works only if providers agree on the words.
  The reason ERROR is not checked: in this SDK an error has no reason for a provider to get wrong.

  Background:
    Given a stable provider

  Scenario Outline: Without a rule the reason is STATIC
    Given a <as>-flag with key "<flag>" and a default value "<fallback>"
    When the flag was evaluated with details
    Then the reason should be "STATIC"

    Examples:
      | flag         | as      | fallback |
      | integer-flag | Integer | -7       |
      | string-flag  | String  | unserved |

  @targeting
  Scenario Outline: With a rule the reason says whether it applied
    Given a String-flag with key "targeting-key-flag" and a default value "unserved"
    And a context containing a targeting key with value "<caller>"
    When the flag was evaluated with details
    Then the reason should be "<reason>"

    Examples:
      | reason          | caller                               |
      | TARGETING_MATCH | 5c3d8535-f81a-4478-a6d3-afaa4d51199e |
      | DEFAULT         | somebody-else                        |

  @disabled-flags
  Scenario: Switched off, the reason is DISABLED
    Given a String-flag with key "disabled-string-flag" and a default value "unserved"
    When the flag was evaluated with details
    Then the reason should be "DISABLED"
