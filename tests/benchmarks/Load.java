/** Prints the seconds that Weka takes to load an ARFF file. */
public class Load {
    public static void main(String[] arguments) throws Exception {
        var reader = new java.io.BufferedReader(new java.io.FileReader(arguments[0]));
        long start = System.nanoTime();
        new weka.core.Instances(reader);
        System.out.println((System.nanoTime() - start) / 1e9);
    }
}
