Feature: Refusals
  A request that cannot be met ends in an error whose code says why. In this SDK the
  application applies its own default to an error, so the code is what these scenarios check.

  Background:
    Given a stable provider

  Scenario Outline: A key that the backend lacks is not found
    Given a <as>-flag with key "missing-flag" and a default value "<fallback>"
    When the flag was evaluated with details
    Then the error-code should be "FLAG_NOT_FOUND"

    Examples:
      | as      | fallback |
      | Boolean | true     |
      | Float   | -2.25    |
      | Integer | -7       |
      | String  | unserved |

    @object
    Examples: Through the object accessor
      | as     | fallback |
      | Object | {}       |

  Scenario Outline: A value of another type is a mismatch
    Given a <as>-flag with key "<flag>" and a default value "<fallback>"
    When the flag was evaluated with details
    Then the error-code should be "TYPE_MISMATCH"

    Examples:
      | flag              | as      | fallback |
      | boolean-flag      | Integer | -7       |
      | float-flag        | Boolean | true     |
      | integer-zero-flag | Boolean | true     |
      | string-flag       | Float   | -2.25    |
      | wrong-flag        | Integer | -7       |

    @object
    Examples: Objects and scalars do not mix
      | flag         | as      | fallback |
      | integer-flag | Object  | {}       |
      | object-flag  | Boolean | true     |

    @string-typing
    Examples: Text is a type of its own
      | flag         | as     | fallback |
      | boolean-flag | String | unserved |
      | integer-flag | String | unserved |

    @string-typing @fully-typed-values
    Examples: Also for a backend's floats
      | flag       | as     | fallback |
      | float-flag | String | unserved |

    @object @string-typing @fully-typed-values
    Examples: Also for a backend's objects
      | flag        | as     | fallback |
      | object-flag | String | unserved |

  @numeric-coercion
  Scenario: A fraction is no integer
    Given a Integer-flag with key "float-flag" and a default value "-7"
    When the flag was evaluated with details
    Then the error-code should be "TYPE_MISMATCH"

  Scenario: An error leaves the provider usable
    Given a Boolean-flag with key "missing-flag" and a default value "false"
    When the flag was evaluated with details
    Given a Boolean-flag with key "boolean-flag" and a default value "false"
    When the flag was evaluated with details
    Then the resolved details value should be "true"
