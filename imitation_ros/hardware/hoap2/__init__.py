"""The HOAP-2: vendor files, the serial link and both of its ends, and an emulator."""
