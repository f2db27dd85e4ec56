ALTER TABLE run ADD COLUMN reasons TEXT; -- as JSON

-- The scenario's fingerprint, by which it is found again after an edit.
ALTER TABLE result ADD COLUMN steps INTEGER;
ALTER TABLE result ADD COLUMN row_values INTEGER;
ALTER TABLE result ADD COLUMN former_scenario INTEGER;
