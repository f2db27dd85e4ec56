@owner:payments
Feature: Payment

  @SHOP-12
  Scenario: Paying by card
    The bank is busy the first time that it is asked, so this passes only on a rerun.

    When I add 2 at 5 each
    And the bank is asked
    Then the total is 10
