Feature: Outcomes

  Background:
    Given a basket

  Scenario: Passes
    When 2 apples are added
      | variety |
      | Cox     |
    Then the basket holds 2
      """
      and no more
      """

  Scenario: Fails
    Then the basket holds 9
    And the basket holds 0

  Scenario: Undefined
    When nobody wrote this step
    Then the basket holds 0

  Scenario: Ambiguous
    When two functions match
    Then the basket holds 0

  Scenario: Panics with a number
    When the payload is not text

  @retry(2)
  Scenario: Passes on a retry
    When the till fails once
    Then the basket holds 0

  @retry(2)
  Scenario: Fails every retry
    Then the basket holds 9

  @retry(2)
  Scenario: Undefined is not retried
    When nobody wrote this step

  @failing-before
  Scenario: The before hook fails
    Then the basket holds 0

  @failing-after @retry(1)
  Scenario: The after hook fails
    Then the basket holds 0

  Scenario: Has no steps
