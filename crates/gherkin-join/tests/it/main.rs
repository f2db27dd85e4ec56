mod compile;
mod lineage;
mod tag_expression;
