"""The Profiles, Shifts and Verifiers pages: controls that live in the URL, and one chart."""
