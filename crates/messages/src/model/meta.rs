object! {
    /// Who produced a stream, and where.
    Meta {
        required {
            /// The version of the producer's messages library.
            protocol_version: String = "protocolVersion",
            /// The test runner.
            implementation: Product = "implementation",
            /// The language runtime.
            runtime: Product = "runtime",
            /// The operating system.
            os: Product = "os",
            /// The processor architecture.
            cpu: Product = "cpu",
        }
        optional {
            /// The build that ran the tests.
            ci: Ci = "ci",
        }
    }
}

object! {
    /// A named piece of software or hardware.
    Product {
        required {
            /// Its name.
            name: String = "name",
        }
        optional {
            /// Its version.
            version: String = "version",
        }
    }
}

object! {
    /// A build on a continuous integration service.
    Ci {
        required {
            /// The service.
            name: String = "name",
        }
        optional {
            /// The build's page.
            url: String = "url",
            /// The service's name for the build.
            build_number: String = "buildNumber",
            /// What was checked out.
            git: Git = "git",
        }
    }
}

object! {
    /// A commit in a Git repository.
    Git {
        required {
            /// The repository.
            remote: String = "remote",
            /// The commit.
            revision: String = "revision",
        }
        optional {
            /// The branch.
            branch: String = "branch",
            /// The tag.
            tag: String = "tag",
        }
    }
}

impl Meta {
    /// Describes a Rust program on this machine.
    pub(crate) fn here(implementation: Product) -> Self {
        let named = |name: &str| Product::new(name.to_owned());
        let (os, cpu) = (named(std::env::consts::OS), named(std::env::consts::ARCH));
        Meta::new(crate::PROTOCOL_VERSION.to_owned(), implementation, named("rust"), os, cpu)
    }
}
