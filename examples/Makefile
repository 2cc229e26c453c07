# Builds the C example. Set PKG_CONFIG_PATH if csrforge is installed in a folder of your own.
CFLAGS += -O2 $(shell pkg-config --cflags csrforge)
LDLIBS += $(shell pkg-config --libs csrforge) -Wl,-rpath,$(shell pkg-config --variable=libdir csrforge)

reach: reach.c
