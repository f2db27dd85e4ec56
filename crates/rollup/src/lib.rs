//! Outcomes of a Cucumber run, summed by feature, tag and OpenFeature capability
