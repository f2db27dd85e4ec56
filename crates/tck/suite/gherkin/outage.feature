@outage
Feature: Outage
  While its backend is away a provider may serve what it last knew, or give an error. It may
  not panic, hang or blame the flag, and it must recover by itself.

  Background:
    Given a stable provider

  Scenario: The backend goes away between two reads
    Given a String-flag with key "string-flag" and a default value "unserved"
    When the flag was evaluated with details
    Then the resolved details value should be "hi"
    When the connection is lost
    And the flag was evaluated with details
    Then the evaluation should give "hi" or report the outage
    When the connection is restored
    Then the flag should come to have the value "hi"

  Scenario: A flag is first read while the backend is away
    Given a Integer-flag with key "integer-flag" and a default value "-7"
    When the connection is lost
    And the flag was evaluated with details
    Then the evaluation should give "10" or report the outage
    When the connection is restored
    Then the flag should come to have the value "10"

  @flag-changes
  Scenario: A change after an outage is served
    Given a String-flag with key "changing-flag" and a default value "unserved"
    When the flag was evaluated with details
    And the resolved value is remembered
    And the connection is lost
    And the connection is restored
    And the flag was modified
    Then the flag should come to have another value
