-- WooCommerce writes its headers in the admin's language, and the wording changes between releases. These are the
-- English ones, and then German, French, Spanish, Italian, Dutch, Polish and Czech. A # stands for a number.
return {
  id = "ID|Identyfikator",
  kind = "Type|Typ|Tipo|Rodzaj",
  sku = "SKU|Artikelnummer|UGS|COD|Katalogové číslo",
  barcode = "GTIN, UPC, EAN, or ISBN|GTIN, UPC, EAN oder ISBN|GTIN, UPC, EAN ou ISBN|GTIN, UPC, EAN o ISBN|"
    .. "GTIN, UPC, EAN of ISBN|GTIN, UPC, EAN lub ISBN",
  name = "Name|Nom|Nombre|Nome|Naam|Nazwa|Jméno",
  published = "Published|Veröffentlicht|Publié|Publicado|Pubblicato|Gepubliceerd|Opublikowano|Opublikowany|Publikovaný",
  visibility = "Visibility in catalog|Visibility in catalogue|Sichtbarkeit im Katalog|Katalogsichtbarkeit|"
    .. "Visibilité dans le catalogue|Visibilidad en el catálogo|Visibilità nel catalogo|Zichtbaarheid in catalogus|"
    .. "Widoczność w katalogu|Viditelnost v katalogu",
  short_description = "Short description|Kurzbeschreibung|Description courte|Descripción corta|Breve descrizione|"
    .. "Korte beschrijving|Korte omschrijving|Krótki opis|Krátký popis",
  description = "Description|Beschreibung|Descripción|Descrizione|Beschrijving|Opis|Popis",
  sale_from = "Date sale price starts|Datum, an dem Angebotspreis beginnt|Datum, an dem der Angebotspreis beginnt|"
    .. "Date de début de promo|Día en que empieza el precio rebajado|Data di partenza del prezzo in saldo|"
    .. "Startdatum actieprijs|Data rozpoczęcia promocji|Sleva začíná dne",
  sale_to = "Date sale price ends|Datum, an dem Angebotspreis endet|Datum, an dem der Angebotspreis endet|"
    .. "Date de fin de promo|Día en que termina el precio rebajado|Data in cui termina l'offerta|"
    .. "Termine data del prezzo di vendita|Einddatum actieprijs|Data zakończenia promocji|Sleva končí dne",
  availability = "In stock?|Vorrätig?|Auf Lager?|En stock ?|¿En inventario?|¿Existencias?|Op voorraad?|W magazynie?|"
    .. "Na stanie?|Skladem?",
  stock = "Stock|Bestand|Lager|Lagerbestand|Inventario|Magazzino|Voorraad|Stan magazynowy|Magazyn|Sklad",
  backorder = "Backorders allowed?|Lieferrückstande erlaubt?|Lieferrückstände erlaubt?|Rückstände erlaubt?|"
    .. "Autoriser les commandes de produits en rupture ?|¿Permitir reservas de productos agotados?|"
    .. "Abilita gli ordini arretrati?|Nabestellingen toestaan?|"
    .. "Pozwalać na zamówienia oczekujące (na dostawę do magazynu)?|Povoleno objednávání?",
  ["price.sale"] = "Sale price|Angebotspreis|Tarif promo|Prix promo|Precio rebajado|Prezzo in offerta|Actieprijs|"
    .. "Cena promocyjna|Akční cena|Cena po slevě",
  price = "Regular price|Regulärer Preis|Normaler Preis|Tarif régulier|Prix régulier|Precio normal|Precio regular|"
    .. "Prezzo di listino|Reguliere prijs|Cena regularna|Běžná cena|Cena",
  cost = "Cost of goods",
  category = "Categories|Kategorien|Catégories|Categorías|Categorie|Categorieën|Kategorie",
  tags = "Tags|Schlagwörter|Étiquettes|Etiquetas|Tag|Etichette|Tagi|Štítky",
  brands = "Brands|Marken|Marques|Marcas|Marchi|Merken|Marki|Značky",
  image = "Images|Bilder|Imágenes|Immagine|Immagini|Afbeeldingen|Obrazki|Obrázky",
  family = "Parent|Übergeordnetes Produkt|Superior|Genitore|Hoofd|Element nadrzędny|Nadrzędny|Nadřazené",
  parts = "Grouped products|Gruppierte Produkte|Groupes de produits|Produits groupés|Productos agrupados|"
    .. "Prodotti raggruppati|Gegroepeerde producten|Produkty grupowe",
  ["attribute # name"] = "Attribute # name|Attribut # Name|Nom de l'attribut #|Nombre del atributo #|"
    .. "Nome dell'attributo #|Attributo # nome|Naam eigenschap #|Attribuut # naam|Nazwa atrybutu #|Název # vlastnosti",
  ["attribute # values"] = "Attribute # value(s)|Attribut # Wert(e)|Valeur(s) de l'attribut #|Valor(es) del atributo #|"
    .. "Valore dell'attributo #|Attributo # valuta(e)|Waarde eigenschap #|Attribuut # waarde(n)|Wartości atrybutu #|"
    .. "Hodnota(y) # vlastnosti",
  ["attribute # visible"] = "Attribute # visible|Attribut # sichtbar|Attribut # visible|Atributo visible #|"
    .. "Attributo # visibile|Zichtbare eigenschap #|Attribuut # zichtbaar|Atrybut # widoczny|Vlastnost # viditelnost",
}
