@lifecycle
Feature: Starting and stopping
  A provider that contacts its backend as it starts says how that went, and can be stopped at any time.

  Background:
    Given a String-flag with key "string-flag" and a default value "unserved"

  Scenario: A good start is announced, and flags are served from then on
    Given a stable provider
    And a ready event handler
    When a ready event was fired
    And the flag was evaluated with details
    Then the client should be in ready state
    And the resolved details value should be "hi"

  @unavailable
  Scenario: A start with nothing to connect to is announced as an error
    Given an unavailable provider
    And an error event handler
    When an error event was fired
    Then the client should be in error state

  @unavailable
  Scenario: After such a start the application keeps its default
    Given an unavailable provider
    When the flag was evaluated with details
    Then the evaluation should have failed
    And the resolved details value should be "unserved"

  @unavailable
  Scenario: After such a start, stopping does not wait for the backend
    Given an unavailable provider
    When the provider is shut down
    Then the shutdown should have completed within 10000ms

  Scenario: A provider in use can be stopped more than once
    Given a stable provider
    And the flag was evaluated with details
    When the provider is shut down
    And the provider is shut down
    Then the shutdown should have completed within 10000ms

  @reinitialization
  Scenario: A stopped provider serves again once it is started
    Given a stable provider
    When the provider is shut down
    And the provider is initialized again
    And the flag was evaluated with details
    Then the error-code should be ""
    And the resolved details value should be "hi"
