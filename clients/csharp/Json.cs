using System;
using System.Globalization;
using System.IO;
using Newtonsoft.Json;
using Newtonsoft.Json.Converters;

namespace Overland
{
    /// <summary>The messages as Protobuf's JSON, which the C interface speaks too.</summary>
    public static class Json
    {
        static readonly JsonSerializerSettings Settings = new JsonSerializerSettings {
            Converters = { new OpenEnumConverter(), new ExactDoubleConverter() },
            DateParseHandling = DateParseHandling.None,
            NullValueHandling = NullValueHandling.Ignore,
        };

        // These leave out JsonConvert.DefaultSettings, which belong to the program.
        public static string Write(object message)
        {
            var text = new StringWriter(CultureInfo.InvariantCulture);
            JsonSerializer.Create(Settings).Serialize(text, message);
            return text.ToString();
        }

        public static T Read<T>(string json) =>
            JsonSerializer.Create(Settings).Deserialize<T>(new JsonTextReader(new StringReader(json)));

        /// <summary>Writes 17 digits. Mono's shortest form of a double is now and then one bit out.</summary>
        sealed class ExactDoubleConverter : JsonConverter
        {
            public override bool CanRead => false;

            public override bool CanConvert(Type type) => type == typeof(double) || type == typeof(double?);

            public override void WriteJson(JsonWriter writer, object value, JsonSerializer serializer)
            {
                var number = (double)value;
                var text = number.ToString("G17", CultureInfo.InvariantCulture);
                writer.WriteRawValue(double.IsNaN(number) || double.IsInfinity(number) ? $"\"{text}\"" : text);
            }

            public override object ReadJson(JsonReader reader, Type type, object present,
                                            JsonSerializer serializer) => throw new NotSupportedException();
        }

        /// <summary>Reads a value that a newer server has added as Unspecified.</summary>
        sealed class OpenEnumConverter : StringEnumConverter
        {
            public override object ReadJson(JsonReader reader, Type type, object present, JsonSerializer serializer)
            {
                try
                {
                    return base.ReadJson(reader, type, present, serializer);
                }
                catch (JsonSerializationException)
                {
                    return Enum.ToObject(Nullable.GetUnderlyingType(type) ?? type, 0);
                }
            }
        }
    }
}
