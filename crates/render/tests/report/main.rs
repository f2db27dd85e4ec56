mod attachments;
mod conformance;
mod folder;
mod results;
mod specifications;
mod support;
mod traffic;
