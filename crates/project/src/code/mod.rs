//! The stable codes of failures and diagnostics.

mod registry;

use std::fmt;

pub use self::registry::Code;

/// What a diagnostic means for the answer that carries it. Any code may also be a failure's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// Something is known to be wrong.
    Error,
    /// Something was not read, so the answer withholds its confidence wherever that could matter.
    Doubt,
    /// Something is probably a mistake, and the answer already takes it into account.
    Warning,
    /// A fact that changes no answer.
    Note,
}

macro_rules! codes {
    ($($topic:literal { $($variant:ident $name:literal $severity:ident $meaning:literal)* })*) => {
        /// A kind of failure or diagnostic. It compares equal to its name.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $($(#[doc = $meaning] $variant,)*)*
        }

        impl Code {
            /// Every code, under the heading of its topic.
            pub const BY_TOPIC: &[(&str, &[Self])] = &[$(($topic, &[$(Self::$variant),*])),*];

            /// The code with that name. A tool such as refract has names of its own.
            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($($name => Some(Self::$variant),)*)*
                    _ => None,
                }
            }

            /// Its name in answers.
            pub const fn as_str(self) -> &'static str {
                match self { $($(Self::$variant => $name,)*)* }
            }

            /// What it means for an answer, unless the diagnostic itself says otherwise.
            pub const fn severity(self) -> super::Severity {
                match self { $($(Self::$variant => super::Severity::$severity,)*)* }
            }

            /// What it reports, in one sentence.
            pub const fn meaning(self) -> &'static str {
                match self { $($(Self::$variant => $meaning,)*)* }
            }
        }
    };
}
use codes;

impl Code {
    /// Whether `name` is that of one of `codes`.
    pub fn is_among(name: &str, codes: &[Self]) -> bool {
        codes.iter().any(|code| code.as_str() == name)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl From<Code> for String {
    fn from(code: Code) -> Self {
        code.as_str().to_owned()
    }
}

impl PartialEq<Code> for String {
    fn eq(&self, code: &Code) -> bool {
        self == code.as_str()
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Doubt => "doubt",
            Self::Warning => "warning",
            Self::Note => "note",
        })
    }
}
