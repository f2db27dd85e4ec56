Feature: Basket

  Scenario: A new basket is empty
    Then the total is 0

  Scenario Outline: Adding items
    When I add <count> at <price> each
    Then the total is <total>

    Examples:
      | count | price | total |
      | 1     | 8     | 8     |
      | 3     | 20    | 60    |
