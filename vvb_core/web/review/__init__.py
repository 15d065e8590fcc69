"""The reviewer's side: links, the routes behind the review screen, and its place in the app."""
