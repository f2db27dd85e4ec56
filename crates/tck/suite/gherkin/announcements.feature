@events
Feature: Announcements
  An application learns of changes and outages from the provider's events.

  @configuration-change
  Scenario: A changed flag is announced by name, and then served
    Given a stable provider
    And a change event handler
    And a String-flag with key "changing-flag" and a default value "unserved"
    And the flag was evaluated with details
    And the resolved value is remembered
    When the flag was modified
    Then the change event handler should have been executed
    And the flag should be part of the event payload
    When the flag was evaluated with details
    Then the resolved details value should have changed

  @stale
  Scenario: An outage is announced, and so is its end
    Given a stable provider
    And a stale event handler
    And a ready event handler
    And a ready event was fired
    And a String-flag with key "string-flag" and a default value "unserved"
    When the connection is lost
    Then the stale event handler should have been executed
    And the client should be in stale state
    When the connection is restored
    Then the ready event handler should have been executed
    And the client should be in ready state
    And the flag should come to have the value "hi"
