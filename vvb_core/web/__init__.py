"""Routes, access, components and shared widgets: the only Streamlit in the core."""
