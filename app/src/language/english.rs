//! English, which also names each text.

use super::ReasonTexts;

macro_rules! texts {
    ($($name:ident: $text:literal,)*) => {
        pub struct Texts {
            $(pub $name: &'static str,)*
            /// Names from the catalogue and its schema, with their translations.
            pub(super) terms: &'static [(&'static str, &'static str)],
            pub(super) reasons: Option<ReasonTexts>,
        }

        pub static TEXTS: Texts = Texts { $($name: $text,)* terms: &[], reasons: None };

        #[cfg(test)]
        impl Texts {
            pub(super) fn all(&self) -> Vec<&'static str> {
                vec![$(self.$name),*]
            }
        }
    };
}

texts! {
    // Around every page
    skip: "Skip to content",
    menu: "Menu",
    pin: "Keep open",
    home: "Home",
    films: "Films",
    for_you: "For you",
    wishlist: "Wishlist",
    library: "Library",
    ratings: "Ratings",
    orders: "Orders",
    account: "Account",
    admin: "Admin",
    language: "Language",
    theme: "Theme",
    theme_system: "System",
    theme_dark: "Dark",
    theme_light: "Light",
    demo_note: "This is a demo store. The films are real, the synopses are model-written, and the shoppers and their ratings are simulated.",
    list_separator: ", ",

    // Lists
    loading: "Loading",
    pages: "Pages",
    previous: "Previous",
    next: "Next",
    see_all: "See all",
    all: "All",
    one_film: "{} film",
    many_films: "{} films",
    browse_films: "Browse films",

    // Home
    welcome: "Find the film you’ll love next",
    welcome_text: "Rate a few favourites. Reelgraph follows their directors, casts and themes to films worth your evening.",
    popular: "Popular",
    top_rated: "Top rated",
    newest: "Newest",
    discover: "Discover",
    no_films_yet: "No films yet",
    no_films_yet_text: "The shelves are still being stocked. Come back soon.",

    // Browsing and search
    genre: "Genre",
    decade: "Decade",
    country: "Country",
    rating: "Rating",
    price: "Price",
    sort_by: "Sort by",
    any: "Any",
    the_decade: "{}s",
    stars_and_up: "{} ★ and up",
    up_to: "Up to {}",
    oldest: "Oldest",
    title: "Title",
    cheapest: "Lowest price",
    no_matches: "No films match",
    no_matches_text: "Try loosening a filter.",
    clear_filters: "Clear filters",
    search: "Search",
    results_for: "Results for “{}”",
    people: "People",
    nothing_found: "Nothing found",
    nothing_found_text: "Try a title, part of one, or the name of someone in it.",

    // A film
    minutes: "{} min",
    directed_by: "Directed by",
    cast: "Cast",
    crew_and_details: "Crew and details",
    categories: "Categories",
    similar: "Similar films",
    trailer: "Trailer",
    watch: "Watch",
    in_library: "In your library",
    your_rating: "Your rating",
    stars_of_five: "{} out of 5",
    remove_rating: "Remove rating",
    not_rated_yet: "Nobody has rated this yet.",
    one_rating: "{} rating",
    many_ratings: "{} ratings",
    buy_for: "Buy for {}",
    buy_title: "Buy {}",
    your_credit: "Your credit",
    credit_after: "Credit afterwards",
    pay: "Pay {}",
    cancel: "Cancel",
    bought: "{} is in your library.",
    redeem_gift_code: "Redeem a gift code",

    // A shopper's lists
    for_you_untrained: "These are popular films. Rate some that you love, and this list becomes your own when the store next trains.",
    nothing_yet: "Nothing here yet",
    wishlist_empty: "Press Wishlist on a film’s page to keep it for later.",
    library_empty: "Films that you buy appear here.",
    ratings_empty: "Films that you rate appear here, and shape your recommendations.",
    orders_empty: "Your receipts appear here.",
    you_gave: "You gave it {} ★",
    date: "Date",
    film_and_receipt: "Film and receipt number",
    paid: "Paid",

    // Signing in
    sign_in: "Sign in",
    sign_out: "Sign out",
    register: "Create an account",
    new_here: "New here?",
    have_account: "Have an account?",
    username: "Username",
    password: "Password",
    username_free: "That name is free.",
    username_taken: "That name is taken.",
    bad_username: "Use 2 to 32 letters, digits, dots, dashes or underscores, starting with a letter or digit.",
    password_short: "Use at least 8 characters.",
    password_long: "Use at most 256 characters.",
    password_guessable: "Too easy to guess. Try a few unrelated words.",
    password_fair: "Good enough. Longer is stronger.",
    password_strong: "A strong password.",

    // The account
    signed_in_as: "Signed in as {}",
    gift_code: "Gift code",
    redeem: "Redeem",
    credit_added: "{} has been added to your credit.",
    welcome_credit: "Welcome credit",
    granted_credit: "Credit from the store",
    entry: "Entry",
    amount: "Amount",
    current_password: "Current password",
    new_password: "New password",
    change_password: "Change password",
    password_changed: "Your password is changed, and every other device is signed out.",
    must_choose_password: "You signed in with a one-time password. Choose your own on the account page to use the admin’s tools.",
    your_data: "Your data",
    export_text: "Your ratings, wishlist, orders, credit history and recommendations, in one JSON file.",
    export: "Export my data",
    delete_account: "Delete account",
    delete_text: "Your library, credit and ratings are deleted with it. This cannot be undone.",
    confirm_with_password: "Confirm with your password",
    delete_for_good: "Delete my account",

    // Admin
    admins_only: "Admins only",
    admins_only_text: "Your account is not an admin’s.",
    grant_credit: "Grant credit",
    amount_in_dollars: "Amount in dollars",
    worth_in_dollars: "Worth in dollars",
    credit_granted: "{} now has {}.",
    issue_gift_code: "Issue a gift code",
    gift_code_issued: "Copy this code now, as it is shown only once: {}",
    bad_amount: "Type an amount from 0.01 to 100000, such as 12.50.",
    add_films: "Add films",
    import_text: "Import a MovieLens folder on the server, then train. DIR is this store’s data folder, and the store keeps serving meanwhile.",
    import_demo_text: "To look around first, start an empty store with the demo catalogue:",

    // When things go wrong
    not_found: "Page not found",
    not_found_text: "The link may be mistyped, or the page may have gone.",
    back_home: "Go to the home page",
    bad_link: "This link does not work",
    not_loaded: "This did not load",
    try_again: "Try again",
    weak_password: "Choose a password of 8 to 256 characters that is harder to guess.",
    signed_out: "You have been signed out. Sign in and try again.",
    wrong_credentials: "The username or password is wrong.",
    wrong_password: "That is not your password.",
    no_such_account: "No account has that name.",
    unknown_gift_code: "That code is unknown, or has been used.",
    price_changed: "The price has changed, and you have not been charged. Check the new one.",
    last_admin: "The store’s last admin must stay.",
    not_enough_credit: "You do not have enough credit.",
    too_many_tries: "Too many tries. Wait a minute.",
    unreachable: "The store did not answer. Check your connection.",
    server_fault: "Something went wrong on our side.",
}
