"""The method of Grimes, Rashid and Rao (2006): open loop, and with no model but the one that it learns."""
