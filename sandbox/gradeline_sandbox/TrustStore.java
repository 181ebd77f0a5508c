import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;

/** Writes a trust store (first argument) that holds the certificates of PEM files (the rest). */
class TrustStore {
    public static void main(String[] args) throws Exception {
        var store = KeyStore.getInstance("JKS");
        store.load(null, null);
        for (int i = 1; i < args.length; i++) {
            try (var pem = new FileInputStream(args[i])) {
                for (var one : CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
                    store.setCertificateEntry("authority" + store.size(), one);
                }
            }
        }
        try (var out = new FileOutputStream(args[0])) {
            store.store(out, "changeit".toCharArray());
        }
    }
}
