package relata;

import com.sun.jna.Pointer;

/** What a call needs of a model that is being kept open. */
record OpenModel(Pointer handle, Labels relations, Labels types) {}
