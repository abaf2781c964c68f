package io.cdpmux.start;

import io.cdpmux.cli.Main;

/** The jar's entry. It alone is compiled for Java 8, so that a Java that cannot load the rest can say so. */
public final class Start {
    private Start() {}

    public static void main(String[] args) {
        try {
            Main.main(args);
        } catch (UnsupportedClassVersionError tooOld) {
            System.err.println("cdpmux: Java " + System.getProperty("java.version") + " in "
                    + System.getProperty("java.home") + " is too old; set JAVA_HOME to Java 17 or later");
            System.exit(1);
        }
    }
}
