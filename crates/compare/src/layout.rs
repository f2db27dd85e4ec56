//! Where the files of a matrix's site lie, from its root. People link to them, so these paths never change.

/// The stored [`Matrix`](crate::Matrix).
pub const MODEL: &str = "matrix.json";

/// The badge of the provider with this [id](crate::ProviderListing::id).
pub fn provider_badge(id: &str) -> String {
    format!("providers/{id}/badge.svg")
}

/// The page of the provider with this [id](crate::ProviderListing::id).
pub fn provider_page(id: &str) -> String {
    format!("providers/{id}/index.html")
}

/// The badge of the input with this [address](crate::Entry::address).
pub fn report_badge(address: &str) -> String {
    format!("badges/{address}.svg")
}

/// The folder of the run report of the input with this [address](crate::Entry::address).
pub fn run_folder(address: &str) -> String {
    format!("runs/{address}")
}

/// The first page in that folder.
pub fn run_page(address: &str) -> String {
    format!("{}/index.html", run_folder(address))
}
