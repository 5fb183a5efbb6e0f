"""The API under many clients, and under kill -9."""
