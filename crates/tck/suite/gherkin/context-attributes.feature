@context-attributes
Feature: Context attributes
  Rules read more than the targeting key. The rule of attribute-flag compares strictly, so an
  attribute must reach the backend with both its value and its type.

  Background:
    Given a stable provider
    And a String-flag with key "attribute-flag" and a default value "unserved"

  Scenario Outline: An attribute reaches the rule
    Given a context containing a key "<attribute>", with type "<type>" and with value "<value>"
    When the flag was evaluated with details
    Then the resolved details value should be "<served>"

    Examples:
      | attribute | type    | value  | served    |
      | city      | String  | Tromsø | by-city   |
      | beta      | Boolean | true   | by-beta   |
      | seats     | Integer | 25     | by-seats  |
      | share     | Float   | 0.75   | by-share  |
      | city      | String  | Bergen | unmatched |

  Scenario: Attributes travel together with the targeting key
    Given a context containing a targeting key with value "account-7"
    And a context with the following keys:
      | key   | type    | value |
      | plan  | String  | team  |
      | trial | Boolean | false |
    When the flag was evaluated with details
    Then the resolved details value should be "by-all"
