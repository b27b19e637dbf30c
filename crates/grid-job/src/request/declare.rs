//! The macro that makes a struct and a list of specs of the table of options.

/// Where a parsed value is kept.
pub(super) trait Slot<T> {
    fn put(&mut self, value: T);
}

impl Slot<bool> for bool {
    fn put(&mut self, value: bool) {
        *self = value;
    }
}

impl<T> Slot<T> for Option<T> {
    fn put(&mut self, value: T) {
        *self = Some(value);
    }
}

/// An option that repeats adds to what is there.
impl<T> Slot<Vec<T>> for Vec<T> {
    fn put(&mut self, mut value: Vec<T>) {
        if self.is_empty() { *self = value } else { self.append(&mut value) }
    }
}

/// An entry is `keyword: Type = kind, questions` and then any setters of `OptionSpec`. With
/// `keyword where other` it adds to another's field, and with neither it has no field. A last
/// `=> Planner::setter` hands its value to the planner.
macro_rules! options {
    ($($heading:literal {$(
        $(#[doc = $help:literal])*
        $name:ident $(: $type:ty)? $(where $shared:ident)? = $kind:expr, $questions:expr
        $(, $setter:ident($($argument:expr)?))* $(=> $planner_setter:path)?;
    )*})*) => {
        /// The options, as given. Each field has the name of its keyword, and what is not given has
        /// the map's default.
        #[derive(Clone, Debug, Default)]
        #[allow(missing_docs, reason = "the table has the help")]
        pub struct Options {
            $($($(pub $name: $type,)?)*)*
            /// The keywords of those that were set.
            pub(super) given: Vec<&'static str>,
        }

        /// Every option, in the order of the help.
        pub static OPTIONS: &[OptionSpec] = &[$($(
            OptionSpec::new(
                stringify!($name), $heading, concat!($($help, "\n"),*), $kind.syntax, $questions,
            )$(.$setter($($argument)?))*,
        )*)*];

        impl Options {
            /// Gives `planner` each option for which the table names a setter.
            pub(crate) fn hand_to(&self, mut planner: Planner) -> Planner {
                $($($(planner = planner.set(self.$name.into(), $planner_setter);)?)*)*
                planner
            }

            /// Parses `value` into the field of the option `spec`.
            pub(super) fn store(&mut self, spec: &OptionSpec, value: &Value) -> Result<()> {
                match spec.keyword {
                    $($(stringify!($name) => {
                        let _parsed = ($kind.parse)(value)?;
                        $(<$type>::put(&mut self.$name, _parsed);)?
                        $(self.$shared.put(_parsed);)?
                    })*)*
                    other => unreachable!("{other} is in the table"),
                }
                Ok(())
            }
        }
    };
}

pub(super) use options;
