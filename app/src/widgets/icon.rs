//! Line icons on a grid of 24.

use leptos::prelude::*;

#[derive(Clone, Copy)]
pub enum Icon {
    Home,
    Films,
    Ripple,
    Bookmark,
    Library,
    Star,
    Receipt,
    Person,
    Key,
    Search,
    Menu,
    Pin,
    Play,
    Left,
    Right,
    Close,
}

impl Icon {
    /// Icons are decoration: the text beside one, or its control's label, names it.
    pub fn view(self) -> impl IntoView {
        let path = match self {
            Self::Home => "M4 11l8-7 8 7v9h-5.5v-6h-5v6H4z",
            Self::Films => "M4 4h16v16H4zM8 4v16M16 4v16M4 9h4M4 15h4M16 9h4M16 15h4",
            Self::Ripple => {
                "M12 3a9 9 0 1 0 9 9M12 7a5 5 0 1 0 5 5M12 12l6-6M17 5a2 2 0 1 0 4 0 2 2 0 1 0-4 0"
            }
            Self::Bookmark => "M6 4h12v17l-6-4.5L6 21z",
            Self::Library => "M4 9h16v11H4zM6 6h12M8 3h8M10.5 12l4 2.5-4 2.5z",
            Self::Star => {
                "M12 3l2.7 5.8 6.3.8-4.6 4.3 1.2 6.3L12 17.1l-5.6 3.1 1.2-6.3L3 9.6l6.3-.8z"
            }
            Self::Receipt => "M6 3h12v18l-3-2-3 2-3-2-3 2zM9.5 8h5M9.5 12h5",
            Self::Person => "M8 8a4 4 0 1 0 8 0 4 4 0 1 0-8 0M4.5 20.5c1-7 14-7 15 0",
            Self::Key => "M4 16a4 4 0 1 0 8 0 4 4 0 1 0-8 0M11 13l9-9M16.5 7.5l3 3",
            Self::Search => "M4 10.5a6.5 6.5 0 1 0 13 0 6.5 6.5 0 1 0-13 0M15.5 15.5L20 20",
            Self::Menu => "M4 7h16M4 12h16M4 17h16",
            Self::Pin => "M8 3h8M9.5 3v6L6 14h12l-3.5-5V3M12 14v7",
            Self::Play => "M8 5l11 7-11 7z",
            Self::Left => "M14.5 6l-6 6 6 6",
            Self::Close => "M7 7l10 10M17 7L7 17",
            Self::Right => "M9.5 6l6 6-6 6",
        };
        view! {
            <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
                <path d=path />
            </svg>
        }
    }
}
