Feature: Values
  What the backend holds is what the application gets. No default below equals the value
  that is expected, so falling back cannot pass.

  Background:
    Given a stable provider

  Scenario Outline: Each scalar type arrives intact
    Given a <as>-flag with key "<flag>" and a default value "<fallback>"
    When the flag was evaluated with details
    Then the error-code should be ""
    And the resolved details value should be "<served>"

    Examples:
      | flag               | as      | served     | fallback |
      | boolean-flag       | Boolean | true       | false    |
      | float-flag         | Float   | 0.5        | -2.25    |
      | integer-flag       | Integer | 10         | -7       |
      | large-integer-flag | Integer | 2147483647 | -7       |
      | string-flag        | String  | hi         | unserved |

    @large-integers
    Examples: All 53 bits that JSON numbers are trusted with
      | flag              | as      | served           | fallback |
      | huge-integer-flag | Integer | 9007199254740991 | -7       |

  Scenario: Off is served as off
    Given a Boolean-flag with key "boolean-zero-flag" and a default value "true"
    When the flag was evaluated with details
    Then the error-code should be ""
    And the resolved details value should be "false"

  Scenario: Zero is served as zero
    Given a Integer-flag with key "integer-zero-flag" and a default value "-7"
    When the flag was evaluated with details
    Then the error-code should be ""
    And the resolved details value should be "0"

  Scenario: Empty text is served as empty text
    Given a String-flag with key "string-zero-flag" and a default value "unserved"
    When the flag was evaluated with details
    Then the error-code should be ""
    And the resolved details value should be ""

  @object
  Scenario: The members of an object keep their types
    Given a Object-flag with key "object-flag" and a default value "{}"
    When the flag was evaluated with details
    Then the error-code should be ""
    And the resolved object value should contain
      | key           | type    | value |
      | imagesPerPage | Integer | 100   |
      | showImages    | Boolean | true  |

  @variants
  Scenario Outline: The variant comes with the value
    Given a <as>-flag with key "<flag>" and a default value "<fallback>"
    When the flag was evaluated with details
    Then the variant should be "<name>"

    Examples:
      | flag         | as      | name     | fallback |
      | boolean-flag | Boolean | on       | false    |
      | float-flag   | Float   | half     | -2.25    |
      | integer-flag | Integer | ten      | -7       |
      | string-flag  | String  | greeting | unserved |

  @numeric-coercion
  Scenario Outline: A whole number can be read as either numeric type
    Given a <as>-flag with key "<flag>" and a default value "-7"
    When the flag was evaluated with details
    Then the error-code should be ""
    And the resolved details value should be "10"

    Examples:
      | flag                | as      |
      | integer-flag        | Float   |
      | integral-float-flag | Integer |

  @disabled-flags
  Scenario Outline: Switching a flag off leaves the choice to the application
    Given a <as>-flag with key "<flag>" and a default value "<fallback>"
    When the flag was evaluated with details
    Then the error-code should be ""
    And the resolved details value should be "<fallback>"

    Examples:
      | flag                  | as      | fallback |
      | disabled-boolean-flag | Boolean | false    |
      | disabled-float-flag   | Float   | -2.25    |
      | disabled-integer-flag | Integer | -7       |
      | disabled-string-flag  | String  | unserved |
