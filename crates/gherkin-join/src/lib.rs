//! Join Cucumber pickles to their feature, scenario and outline row, and compile Gherkin to pickles
