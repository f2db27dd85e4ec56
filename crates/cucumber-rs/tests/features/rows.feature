@shop
Feature: Rows

  Background:
    Given a basket

  Scenario Outline: Adding <count>
    When <count> apples are added
    Then the basket holds <total>

    Examples: After a description
      cucumber-rs numbers these rows as if this text were not here.

      | count | total |
      | 1     | 1     |
      # Nor this comment.

      | 2     | 3     |
      | 1     | 1     |

    @large
    Examples:
      | count | total |
      | 40    | 40    |
      | 50    | 0     |

  Rule: A basket starts with a gift

    Background:
      When 1 apples are added

    @gift
    Scenario: The gift counts
      Then the basket holds 1
