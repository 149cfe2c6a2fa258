package org.neboa.datasets.internal.tables.people;

import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a column's name says about it, in the commoner languages. */
enum HeaderWords {
  /** A person's role, with or without a word such as id. */
  PERSON(Words.ROLE, Words.NUMBER + "|" + Words.JOINT),
  ACCOUNT(
      "account|acct|iban|card|creditcard|ccn|ssn|socialsecurity|passport|nationalid|nationalinsurance|taxid|licen[cs]e|medicalrecord|mrn|nhs|nino"
          + "|dni|nif|nie|curp|rut|cpf|cedula|pesel|bsn|aadhaar|personnummer|codicefiscale|steuerid|ausweis|reisepass|pasaporte|passeport"
          + "|konto|cuenta|compte|conta|conto|rekening|tarjeta|karte|kreditkarte|cartao|паспорт|снилс|身份证",
      Words.FILLER + "|bank|credit|debit|credito|bancaria|drivers?|insurance|policy"),
  LOGIN(
      "e?mail|correo|courriel|username|login|nickname|handle|benutzername",
      Words.FILLER + "|address|electronico"),
  PHONE(
      "(tele)?phone|tel|tfno|mobile?|cell|fax|msisdn|whatsapp|telefon[oei]?|telefoon|movil|celular|cellulare|handy|portable|puhelin|телефон|电话|電話|手机|전화",
      Words.FILLER),
  ADDRESS(
      "address|addr|street|direccion|domicilio|calle|enderezo|endereco|morada|rua|adresse|anschrift|strasse|rue|indirizzo|adres|straat|ulica|адрес|地址|住所|주소",
      Words.FILLER + "|line|postal|mailing|billing|shipping|delivery"),
  SURNAME(
      "surname|(last|family|maiden|l)name|apellidos?|apelidos?|sobrenome|nachname|familienname|cognome|achternaam|efternamn|etternavn|nazwisko|soyadi?|фамилия|姓",
      Words.FILLER),
  GIVEN_NAME(
      "(first|given|middle|fore|christian|f)name|vorname|prenom|voornaam|fornamn|fornavn|imie|etunimi|имя",
      Words.FILLER),
  /** Alone, such a word may be the name of anything. */
  NAME(
      "name|nombre|nome|nom|naam|navn|namn|nimi|isim|фио|姓名|氏名|名前|이름",
      Words.FILLER + "|full|complet[oe]?|legal|display"),
  /** At the end of the name: a number that stands for something. */
  NUMBER("(" + Words.NUMBER + ")$", ""),
  /** Anywhere in the name: something that people have, and keep from row to row. */
  TRAIT(
      "birth|^dob$|^born$|^age$|^sex[oe]?$|gender|nacim|nacem|nasci|nascita|naissance|geburt|geboorte|geschlecht|geslacht|^edad$|^idade$|^alter$|^leeftijd$|urodz|рожд|出生|生年月日|性别|性別",
      ""),
  /** Anywhere in the name: a place, a product, a firm or a kind. */
  THING(
      "city|town|village|count(r)?y|state|region|province|district|borough|zone|neighbou?rhood|station|airport|place|location|origin|dest"
          + "|product|stock|item|article|sku|isbn|model|brand|version|title|categor|type|class|colou?r|species|breed|occupation|education"
          + "|company|firm|business|employer|supplier|vendor|merchant|manufacturer|store|shop|school|hospital|team|department|course"
          + "|ciudad|cidade|municipio|poblacion|localidad|provinc|pais|produ[ck]?t|prodott|produit|articulo|artikel|marca|marke|empresa|tienda|tipo"
          + "|stadt|wohnort|^ort$|^land$|ville|commune|pays|societe|entreprise|citta|comune|azienda|stad$|plaats|bedrijf|miasto|город|товар|компания|城市|产品|公司",
      "");

  private static final class Words {
    static final String ROLE =
        "customer|cust|client|patient|user|employee|emp|member|student|pupil|person|individual|subject|subj|respondent|participant|passenger"
            + "|driver|owner|holder|guest|applicant|candidate|borrower|buyer|doctor|physician|teacher|author|player|subscriber|donor|voter|tenant|recipient|sender|spouse|contact"
            + "|cliente|paciente|usuario|empleado|alumno|socio|persona|titular|funcionario|utente|paziente|dipendente"
            + "|kunde|mitarbeiter|personal|benutzer|nutzer|mitglied|utilisateur|salarie|klant|gebruiker|kund|klient|pacjent|musteri|клиент|пациент|客户|顧客|用户";
    static final String NUMBER =
        "id|uid|uuid|no|nr|num|number|numero|nummer|numer|code|codigo|cod|key|ref|номер|号码?|番号|번호";
    static final String JOINT = "of|de|del|do|da|du|di|des|n|s|en|\\d";
    static final String FILLER =
        String.join(
            "|",
            ROLE,
            NUMBER,
            JOINT,
            "home|work|office|primary|secondary|main|alt|emergency|contacto|privat|fijo");
  }

  private final Pattern pattern;

  /** With other words, the name must have nothing else, so that {@code card_type} is no account. */
  HeaderWords(String words, String others) {
    this.pattern =
        Pattern.compile(
            others.isEmpty() ? words : "^(%2$s){0,4}(%1$s)(%2$s){0,4}$".formatted(words, others));
  }

  /** The meanings of a column's name, whatever its case, accents and separators. */
  static Set<HeaderWords> of(String name) {
    String letters = PersonNames.plain(name).replaceAll("[^\\p{L}\\d]", "");
    return Stream.of(values())
        .filter(words -> words.pattern.matcher(letters).find())
        .collect(Collectors.toSet());
  }
}
