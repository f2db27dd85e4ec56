//! Macros that give a protocol type its struct, constructor, writer and checking decoder.

/// Declares a protocol object.
///
/// After a field's JSON name come `since N`, the first schema that knows the field, and
/// `where CHECK`, a [`Check`](crate::read::decode::Check) on its value. `formerly` lists older names.
macro_rules! object {
    (
        $(#[$doc:meta])*
        $name:ident {
            $(required { $(
                $(#[$required_doc:meta])*
                $required:ident: $required_type:ty = $required_key:literal $(where $required_check:expr)?,
            )* })?
            $(optional { $(
                $(#[$optional_doc:meta])*
                $optional:ident: $optional_type:ty = $optional_key:literal $(since $since:literal)? $(where $optional_check:expr)?,
            )* })?
            $(formerly { $($renamed:ident = $old_key:literal,)* })?
        }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
        #[non_exhaustive]
        pub struct $name {
            $($(
                $(#[$required_doc])*
                #[serde(rename = $required_key)]
                pub $required: $required_type,
            )*)?
            $($(
                $(#[$optional_doc])*
                #[serde(rename = $optional_key, skip_serializing_if = "Option::is_none")]
                pub $optional: Option<$optional_type>,
            )*)?
        }

        impl $name {
            /// Makes one from the fields that the protocol requires.
            #[allow(clippy::too_many_arguments)]
            pub fn new($($($required: $required_type),*)?) -> Self {
                Self { $($($required,)*)? $($($optional: None,)*)? }
            }
        }

        impl $crate::read::decode::Decode for $name {
            fn expected(&self) -> &'static str {
                "an object"
            }

            fn object(
                &mut self,
                fields: &mut dyn $crate::read::general::Fields<'_>,
                _: $crate::read::decode::Check,
                cx: &mut $crate::read::decode::Context,
            ) -> Result<bool, $crate::read::general::Stopped> {
                #[allow(unused_imports)]
                use $crate::read::decode::{Check, Field};
                $($(let mut $required = false;)*)?
                $($(let mut $optional = false;)*)?
                let start = cx.mark();
                while let Some(key) = fields.next_key()? {
                    match &*key {
                        $($($required_key => {
                            let field = Field::new($required_key)$(.check($required_check))?;
                            cx.field(fields, &mut self.$required, field, &mut $required)?;
                        })*)?
                        $($($optional_key => {
                            let field = Field::new($optional_key)$(.since($since))?$(.check($optional_check))?;
                            cx.field(fields, &mut self.$optional, field, &mut $optional)?;
                        })*)?
                        $($($old_key => {
                            cx.note_unknown(start, $old_key);
                            cx.field(fields, &mut self.$renamed, Field::new($old_key), &mut false)?;
                        })*)?
                        unknown => {
                            cx.note_unknown(start, unknown);
                            fields.skip_value()?;
                        }
                    }
                }
                $($(if !$required {
                    cx.note_missing($required_key);
                })*)?
                Ok(true)
            }

            #[inline]
            fn scan(
                &mut self,
                json: &mut $crate::read::scan::Scanner<'_>,
                _: $crate::read::decode::Check,
                cx: &mut $crate::read::decode::Context,
            ) -> Option<()> {
                #[allow(unused_imports)]
                use $crate::read::decode::{Check, Field};
                $($(let mut $required = false;)*)?
                $($(let mut $optional = false;)*)?
                let mut has_next = json.open("{", "}")?;
                while has_next {
                    $($(if json.eat(concat!('"', $required_key, "\":")) {
                        let field = Field::new($required_key)$(.check($required_check))?;
                        cx.scan_field(json, &mut self.$required, field, &mut $required)?;
                    } else)*)?
                    $($(if json.eat(concat!('"', $optional_key, "\":")) {
                        let field = Field::new($optional_key)$(.check($optional_check))?;
                        cx.scan_field(json, &mut self.$optional, field, &mut $optional)?;
                    } else)*)? {
                        return None;
                    }
                    has_next = json.has_next("}")?;
                }
                (true $($(&& $required)*)?).then_some(())
            }
        }
    };
}

/// Declares a protocol enumeration. The first variant stands in for a value that is absent.
///
/// The variants' order matters only when a key is repeated: the later variant wins.
macro_rules! enumeration {
    (
        $(#[$doc:meta])*
        $name:ident {
            $(#[$first_doc:meta])* $first:ident = $first_text:literal,
            $($(#[$variant_doc:meta])* $variant:ident = $text:literal,)*
        }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
        #[non_exhaustive]
        pub enum $name {
            $(#[$first_doc])*
            #[default]
            #[serde(rename = $first_text)]
            $first,
            $($(#[$variant_doc])* #[serde(rename = $text)] $variant,)*
        }

        impl $name {
            /// The word that the protocol uses.
            pub fn as_str(self) -> &'static str {
                match self {
                    Self::$first => $first_text,
                    $(Self::$variant => $text,)*
                }
            }
        }

        impl $crate::read::decode::Decode for $name {
            fn expected(&self) -> &'static str {
                concat!("one of ", $first_text $(, ", ", $text)*)
            }

            #[inline]
            fn text(&mut self, text: &str, _: $crate::read::decode::Check, cx: &mut $crate::read::decode::Context) -> bool {
                let read = match text {
                    $first_text => Self::$first,
                    $($text => Self::$variant,)*
                    _ => return cx.reject(self.expected()),
                };
                *self = read.max(*self);
                true
            }
        }
    };
}
