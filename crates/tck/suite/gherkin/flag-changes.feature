@flag-changes
Feature: Flag changes
  A running provider comes to serve what the backend holds now. This SDK has no events, so
  the flag is read until it differs.

  Background:
    Given a stable provider
    And a String-flag with key "changing-flag" and a default value "unserved"
    When the flag was evaluated with details
    And the resolved value is remembered

  Scenario: A change is served
    When the flag was modified
    Then the flag should come to have another value

  Scenario: A second change is served too
    When the flag was modified
    Then the flag should come to have another value
    When the resolved value is remembered
    And the flag was modified
    Then the flag should come to have another value
